"""The bridge: it checks, queues and runs the calls of one project. `job_states` describes a call's life.

Only `lifecycle`, `server` and `sockets` use asyncio, so a call without a bridge does not import it.
"""
