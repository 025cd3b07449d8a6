# NEO4J_PASSWORD=… docker compose up      starts Neo4j and fills it
# docker compose run --rm engine tell love cat beer nap
# docker compose --profile gpu run --rm engine-gpu tell love cat beer nap
name: talegraph

x-engine: &engine
  build: .
  command: [neo4j, sync]
  depends_on:
    neo4j:
      condition: service_healthy
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD, of 8 or more characters and with no slash}
    NEO4J_BROWSER_URL: http://localhost:7474/browser/?connectURL=bolt://localhost:7687
  volumes:
    - home:/data

services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD, of 8 or more characters and with no slash}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none';
        object-src 'none'; frame-ancestors 'none';
        connect-src 'self' http://localhost:7475 ws://localhost:7687 ws://127.0.0.1:7687
      NEO4J_browser_post__connect__cmd: style http://localhost:7475/style.grass; play http://localhost:7475/guide.html
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 2g
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD-SHELL, 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 12
      start_period: 30s

  guide:
    build: .
    command: [neo4j, guide, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:7475:7475

  engine: *engine

  engine-gpu:
    <<: *engine
    profiles: [gpu]
    command: [status]
    build:
      context: .
      args:
        TORCH_INDEX: ""
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

volumes:
  neo4j:
  home:
