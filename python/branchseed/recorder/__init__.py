"""The recorder: rewrites modules as they are loaded, so that native taps see their branches."""
