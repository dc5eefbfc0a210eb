---
# The folder on the controller that receives one folder per host. Required.
vdsobench_phase: ""
# Also fetch rows.csv, samples.csv and latencies.csv.
vdsobench_samples: false
# More options for `vdsobench run` and `vdsobench verify`, written as in a shell.
vdsobench_run_options: ""
vdsobench_verify_options: ""
# The seconds that each of doctor, verify and run may take on a host.
vdsobench_timeout: 600
# An unpacked portable tarball, an installation prefix or a build folder, or a list of them: each
# host takes the one for its architecture. Empty means the one that this playbook came with.
vdsobench_programs: ""
