name: harbour_watch
version: "1.0"
profile: harbour_watch

flags:
  send_anonymous_usage_stats: false

vars:
  min_together_share: 0.5

models:
  harbour_watch:
    +materialized: table
