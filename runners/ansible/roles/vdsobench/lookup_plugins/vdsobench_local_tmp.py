"""The controller's temporary folder, which Ansible removes when the playbook ends.

The config lookup cannot tell it: from ansible-core 2.19 it makes a new folder at each call.
"""

from ansible import constants
from ansible.plugins.lookup import LookupBase


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **kwargs):
        return [constants.DEFAULT_LOCAL_TMP]
