---
vdsobench_folder: "{{ vdsobench_phase | string | expanduser | realpath }}/{{ inventory_hostname }}"
vdsobench_builds: >-
  {{ [vdsobench_programs] | flatten | select | map('expanduser') | map('realpath') | list }}
vdsobench_bundle: >-
  {{ lookup('vdsobench_local_tmp') }}/vdsobench-{{ vdsobench_builds | to_json | hash('sha1') }}.sh
vdsobench_measured: "{{ vdsobench_reply.rc | default(-1) == 0 }}"
vdsobench_trouble: >-
  {{ 'unreachable' if vdsobench_reply.unreachable | default(false) else 'failed' }}:
  {{ vdsobench_reply.stderr | default('') | trim or vdsobench_reply.msg | default('no reason given') }}
