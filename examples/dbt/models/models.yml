version: 2

models:
  - name: ship_activity
    description: A ship, with how far it sailed and how many others it keeps company with.
    columns:
      - name: vessel_id
        data_tests: [unique, not_null]
  - name: regular_partners
    description: A ship and another that is in a set with it, in company rather than on a shared lane.
    columns:
      - name: partner_id
        data_tests:
          - relationships:
              arguments:
                to: ref('ship_activity')
                field: vessel_id
  - name: daily_density
    description: A 500 m cell on a UTC day, with the ships seen there.
