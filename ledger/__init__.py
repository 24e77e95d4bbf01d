"""An append-only, hash-chained event store. It knows nothing of Blackjack."""
