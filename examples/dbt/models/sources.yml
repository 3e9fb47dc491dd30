version: 2

sources:
  - name: ais
    tables:
      - name: positions
  - name: cooccur
    tables:
      - name: itemsets
      - name: itemset_items
  - name: trips
    tables:
      - name: trips
      - name: vessels
