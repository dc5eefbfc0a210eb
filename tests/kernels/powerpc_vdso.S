/*
 * A vDSO for the ppc64le worker under QEMU's user mode. Like the kernel's, its functions use the
 * stack below their caller's, and fail with a positive errno and cr0.SO set.
 */
#include <asm/errno.h>
#include <asm/unistd.h>

	.abiversion 2

.macro	function name
	.globl	__kernel_\name
	.type	__kernel_\name, @function
__kernel_\name:
	.irp	offset, 8, 16, 24, 32, 40, 48, 56, 64
	std	1, -\offset(1)
	.endr
.endm

.macro	by_system_call name, number
	function \name
	li	0, \number
	sc
	blr
.endm

	by_system_call clock_gettime, __NR_clock_gettime
	by_system_call time, __NR_time

	function getcpu
	li	3, ENOSYS
	crset	so
	blr

/* It describes its state, and then fails with an errno that equals the 16 bytes asked for. */
	function getrandom
	cmpdi	7, -1
	li	3, EBUSY
	crset	so
	bnelr
	li	3, 256		/* size */
	stw	3, 0(6)
	li	3, 0x3		/* PROT_READ | PROT_WRITE */
	stw	3, 4(6)
	li	3, 0x22		/* MAP_PRIVATE | MAP_ANONYMOUS */
	stw	3, 8(6)
	li	3, 0
	crclr	so
	blr
