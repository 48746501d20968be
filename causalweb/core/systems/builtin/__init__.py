"""The systems that come with causalweb. The registry finds every module in this folder."""
