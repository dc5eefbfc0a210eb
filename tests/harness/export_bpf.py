"""Usage: export_bpf.py bpf|pfc ARCH ACTION CALL

Prints what libseccomp exports of a filter for ARCH alone, which allows all but CALL.
"""
import ctypes
import sys

ALLOW = 0x7FFF0000
form, arch, action, call = sys.argv[1:]
library = ctypes.CDLL("libseccomp.so.2")
library.seccomp_init.restype = ctypes.c_void_p
library.seccomp_api_set(6)
context = ctypes.c_void_p(library.seccomp_init(ALLOW))
if arch != "native":
    assert library.seccomp_arch_remove(context, 0) == 0
    assert library.seccomp_arch_add(context, library.seccomp_arch_resolve_name(arch.encode())) == 0
number = library.seccomp_syscall_resolve_name(call.encode())
assert library.seccomp_rule_add_array(context, int(action, 16), number, 0, None) == 0
assert getattr(library, f"seccomp_export_{form}")(context, 1) == 0
