"""The words for fields and codes, so that tables and approval cards can be translated."""

from counterfoil.language.messages import Argument, Message

_LABELS = {
    "account": Message("Account"),
    "accounts": Message("Accounts"),
    "amount": Message("Amount"),
    "balance": Message("Balance"),
    "by": Message("Broken down by"),
    "card": Message("Card"),
    "cards": Message("Cards"),
    "case": Message("Case"),
    "cash_limit": Message("Daily cash limit"),
    "change": Message("Change"),
    "count": Message("Count"),
    "customer": Message("Customer"),
    "date": Message("Date"),
    "description": Message("Description"),
    "due": Message("Due"),
    "expires": Message("Expires"),
    "from": Message("From"),
    "holder": Message("Holder"),
    "id": Message("Id"),
    "kind": Message("Kind"),
    "last4": Message("Ending"),
    "maker": Message("Maker"),
    "name": Message("Name"),
    "note": Message("Note"),
    "notes": Message("Notes"),
    "opened": Message("Opened"),
    "period": Message("Period"),
    "product": Message("Product"),
    "purchase_limit": Message("Daily purchase limit"),
    "reason": Message("Reason"),
    "status": Message("Status"),
    "summary": Message("Summary"),
    "to": Message("To"),
}
_CODES = {
    "active": Message("Active"),
    "locked": Message("Locked"),
    "cancelled": Message("Cancelled"),
    "closed": Message("Closed"),
    "debit": Message("Debit"),
    "credit": Message("Credit"),
    "checking": Message("Checking"),
    "savings": Message("Savings"),
    "credit_card": Message("Credit card"),
    "loan": Message("Loan"),
    "certificate": Message("Certificate"),
    "other": Message("Other"),
    "purchase": Message("Purchase"),
    "cash": Message("Cash"),
    "posted": Message("Posted"),
    "pending": Message("Pending"),
    "declined": Message("Declined"),
    "returned": Message("Returned"),
    "open": Message("Open"),
    "in_progress": Message("In progress"),
    "dispute": Message("Dispute"),
    "hand_off": Message("Hand-off"),
    "request": Message("Request"),
    "draft": Message("Draft"),
    "done": Message("Done"),
    "rejected": Message("Rejected"),
    "expired": Message("Expired"),
    "failed": Message("Failed"),
    "submitted": Message("Submitted"),
}


def label_of(field: str) -> Argument:
    return _LABELS.get(field) or field.replace("_", " ").capitalize()


def word_for(code: str) -> Argument:
    return _CODES.get(code, code)
