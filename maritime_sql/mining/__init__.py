"""The rule engine that every analysis shares. `miner.mine` leads from transactions to itemsets and rules."""
