"""For `SCHEMATHESIS_HOOKS=branchseed.schemathesis.hooks`: seeds from the default source."""

from branchseed.schemathesis import install

seeding = install()
