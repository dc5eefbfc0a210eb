---
- name: Pack the programs
  ansible.builtin.command:
    argv: "{{ ['sh', role_path ~ '/files/pack.sh', vdsobench_bundle] + vdsobench_builds }}"
  when: vdsobench_bundle is not file
  changed_when: false
  delegate_to: localhost
  vars: &on_the_controller
    ansible_become: false
    ansible_connection: local
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

# Unlike the other modules, script needs no Python on the host.
- name: Run doctor, verify and run
  ansible.builtin.script:
    cmd: >-
      {{ [vdsobench_bundle, inventory_hostname, vdsobench_folder | dirname | basename,
          vdsobench_samples | bool | ternary('yes', 'no'), vdsobench_timeout | int | string,
          vdsobench_verify_options, vdsobench_run_options] | map('quote') | join(' ') }}
    executable: /bin/sh
  register: vdsobench_reply
  timeout: "{{ 3 * vdsobench_timeout | int + 60 }}"
  changed_when: false
  ignore_errors: true
  ignore_unreachable: true
  vars:
    ansible_become: false
    # A terminal would mix the error messages into the fetched files.
    ansible_ssh_use_tty: false

- name: Store the result, or why there is none
  ansible.builtin.command:
    argv:
      - sh
      - "{{ role_path }}/files/store.sh"
      - "{{ vdsobench_folder }}"
      - "{{ vdsobench_measured | ternary('result', 'failure') }}"
    stdin: "{{ vdsobench_reply.stdout if vdsobench_measured else vdsobench_trouble }}"
  changed_when: true
  delegate_to: localhost
  vars: *on_the_controller

- name: Keep a host without a result out of later plays
  ansible.builtin.fail:
    msg: "{{ vdsobench_trouble }}"
  when: not vdsobench_measured

- name: Drop the fetched files from memory
  ansible.builtin.set_fact:
    vdsobench_reply: {}
