---
- name: Check the phase and the host's name
  ansible.builtin.assert:
    that:
      - vdsobench_phase | string | length > 0
      - inventory_hostname is match('[^./][^/]*$')
    fail_msg: >-
      Name the folder for the results, as in -e vdsobench_phase=before. A host's name becomes a
      folder in it, so it cannot start with a dot or hold a slash.
    quiet: true

- name: Measure a host that has no result yet
  ansible.builtin.include_tasks: measure.yml
  when: (vdsobench_folder ~ '/summary.csv') is not file
