---
# Measures every host into PHASE/HOST/. It upgrades and reboots nothing.
#
#   ansible-playbook -i INVENTORY measure.yml -e vdsobench_phase=before
#
# roles/vdsobench/defaults/main.yml lists the other variables.
- name: Measure the fleet
  hosts: "{{ vdsobench_hosts | default('all') }}"
  gather_facts: false
  # No host waits for a slow one.
  strategy: host_pinned
  roles:
    - vdsobench
