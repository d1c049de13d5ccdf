# Every setting, at its default. Use a copy with: puzzleq --config FILE ...
#
# Flags outrank variables, and variables outrank this file. A setting's variable
# is its path in capitals: redis.url is PUZZLEQ_REDIS_URL.
#
# Text is taken as written, even if it looks like a number. Quote a secret that
# starts with punctuation, holds " #" or ": ", or is the word null.

redis:
  # redis://[USER:PASSWORD@]HOST:PORT/DB, rediss://... for TLS, unix:///PATH,
  # redis+sentinel://HOST:PORT?master_name=NAME&addr=HOST:PORT
  # or redis+cluster://HOST:PORT?addr=HOST:PORT. Flag: --redis.
  url: redis://localhost:6379
  # A password that needs no percent-encoding, or a file that holds one.
  password: ""
  password_file: ""
  # PEM files for rediss: a private CA, and a client certificate with its key.
  tls_ca_file: ""
  tls_cert_file: ""
  tls_key_file: ""
  # The name that certificates are checked against, whatever address a node
  # announces. Empty checks each server against its own address.
  tls_server_name: ""
  # Accept a maxmemory-policy of allkeys-*. Redis may then drop jobs.
  allow_eviction: false

# How long a batch is kept after it ends, such as 90m, 12h or 7d. It is stored
# with the batch, so it is the submitter's setting that counts. Flag: --retention.
retention: 7d

worker:
  # Jobs solved at once; 0 is one per usable core. Flag: --concurrency.
  concurrency: 0
  # Where a worker serves /metrics and /healthz; empty for nowhere. Flag: --listen.
  listen: ""

server:
  # Flag: --listen. Anything but loopback needs a token, or allow_open.
  listen: 127.0.0.1:8080
  # The bearer token that /v1 demands, or a file that holds it.
  token: ""
  token_file: ""
  # Listen beyond loopback with no token. Flag: --allow-open.
  allow_open: false
  # Host names, apart from localhost and IP addresses, by which browsers reach a
  # server that has no token. Separate them with commas.
  hosts: ""

log:
  # debug, info, warn or error.
  level: info
  # text or json. Flag: --json.
  format: text
