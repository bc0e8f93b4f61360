"""The documents of a small bank, for tests of answering."""

FEES = """# Fees

## Cards and cash

| Service | Birch Checking | Cedar Checking |
|---|---|---|
| Withdrawal at another bank's ATM | $2.60 | Free |
| Replacement debit card | $8 | $4 |
| Daily ATM withdrawal limit | $450 | $950 |

## Wires

| Service | Fee |
|---|---|
| Outgoing domestic wire | $21 |
| Incoming domestic wire | $9 |
| Outgoing international wire | $43 [1] |
| Cashier's check | $7 |

[1] Correspondent banks may deduct their own charges.

## Transfers to a mobile wallet

| Amount | Fee |
|---|---|
| $1 to $500 | $0.40 |
| $501 to $2,000 | $1.15 |

## Paper

A duplicate statement costs $3.75. A reference letter costs $13.
"""

SAVINGS = """# Savings

## Acorn Saver

The rate is 1.9% APY. You can open it with $20.

## Acorn Saver Plus

The rate is 3.3% APY. You can open it with $3,000.

## Grove Bond

The rate is 4.4% APY. Closing it before maturity forfeits 120 days of interest.
"""

TERMS = """# Account terms

## Dormant accounts

We treat an account as dormant after 20 months without activity.

## Replacement cards

A replacement card arrives within 6 business days.

## Refunds of fees [staff]

Tellers may refund fees of up to $71 a year with the code ZEBRAFISH.
"""
