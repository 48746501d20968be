"""`serve`: the web server, and the processes that it keeps running.

`serve` itself takes every connection, and answers judges. It passes all other requests to the page
process, so that no costly page shares an interpreter with a judge's answer.
"""
