# Neo4j for ontostore, on loopback only:
#   export NEO4J_PASSWORD=...   (eight characters or more)
#   docker compose up --detach --wait
# With the explorer beside it, at http://127.0.0.1:8000/:
#   export ONTOSTORE_SECRET=...   (sixteen characters or more)
#   docker compose --profile explorer up --detach --wait
services:
  neo4j:
    image: neo4j:5.26-community
    ports:
      - "127.0.0.1:7687:7687"
      - "127.0.0.1:7474:7474"
    # The image's own NEO4J_AUTH takes a password that starts with a dash for an option, and refuses one with a slash.
    command: ["sh", "-c", 'neo4j-admin dbms set-initial-password -- "$$INITIAL_PASSWORD" && exec neo4j console']
    environment:
      INITIAL_PASSWORD: "${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to a password of eight characters or more}"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 3s
      retries: 40

  explorer:
    profiles: ["explorer"]
    build: .
    command: ["serve", "--host", "0.0.0.0", "--port", "8000", "--edit"]
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      ONTOSTORE_STORE: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD}"
      # Compose would demand a required variable even without this profile. The explorer refuses to start without one.
      ONTOSTORE_SECRET: "${ONTOSTORE_SECRET:-}"
    depends_on:
      neo4j:
        condition: service_healthy
    init: true
    restart: "on-failure:5"

volumes:
  neo4j-data:
