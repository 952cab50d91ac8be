name: muster

x-muster: &muster
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://muster@/muster?host=/var/run/postgresql
    # Stated here so that a .env which was written for `npm start` cannot move them.
    MUSTER_HOME: /var/lib/muster
    HOST: 0.0.0.0
    PORT: '3000'
  volumes:
    - home:/var/lib/muster
    - socket:/var/run/postgresql
  depends_on:
    postgres:
      condition: service_healthy
  cap_drop: [ALL]
  init: true
  restart: unless-stopped

services:
  web:
    <<: *muster
    command: [muster, serve, --role, web]
    ports: ['127.0.0.1:3000:3000']
    security_opt:
      - no-new-privileges=true

  worker:
    <<: *muster
    command: [muster, serve, --role, worker]
    deploy:
      replicas: 2
    security_opt:
      - no-new-privileges=true
      # Docker's filter refuses new namespaces, mount and pivot_root.
      - seccomp=unconfined
      # Its AppArmor profile refuses mount.
      - apparmor=unconfined
      # The kernel mounts no fresh /proc while parts of the container's are masked.
      - systempaths=unconfined

  postgres:
    image: postgres:17
    # It is reached only through the socket's volume, so there is no password to choose or to leak.
    network_mode: none
    environment:
      POSTGRES_USER: muster
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over its own loopback, because the server that first makes the database already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=muster]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

volumes:
  database:
  home:
  socket:
