harbour_watch:
  target: local
  outputs:
    local:
      type: duckdb
      # The file that maritime-sql's --db names. dbt builds in a schema of its own, which no run replaces.
      path: "{{ env_var('MARITIME_DB', 'maritime.duckdb') }}"
      schema: marts
