"""The service that grades work as it is handed in. It needs the `server` extra.

A request passes gate.py, and app.py routes it to api.py or to ../lti. jobs.py stores the upload and
queues it, worker.py grades it, and outbox.py delivers the result. core.py holds what they share.
"""
