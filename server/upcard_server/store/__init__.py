"""The server's SQLite file: players, tables, the ledger and every round."""
