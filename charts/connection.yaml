# A handshake with time-outs, and retries that back off.
name: connection
params: { attempts: 0, max_attempts: 3 }
templates:
  request:
    enter: $packet
    transitions:
      - { on: $reply, to: $next }
      - { after: 2s, to: retry }
states:
  offline:
    transitions: [{ on: connect, to: online, do: attempts = 0 }]
  online:
    transitions: [{ on: disconnect, to: offline }]
    states:
      hello: { use: request, with: { packet: send_hello, reply: challenge, next: login } }
      login: { use: request, with: { packet: send_login, reply: welcome, next: connected } }
      connected:
        enter: attempts = 0
        transitions:
          - { on: pong, to: connected, reenter: true }
          - { every: 5s, do: send_ping }
          - { after: 12s, to: retry }
      retry:
        enter: attempts = attempts + 1
        transitions:
          - { if: attempts >= max_attempts, to: offline, do: show_error }
          - { after: "0.5 * pow(2, attempts)", to: hello }
