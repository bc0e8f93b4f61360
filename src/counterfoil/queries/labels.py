"""The words for fields and codes, so that tables and approval cards can be translated."""

from counterfoil.language.messages import Argument, Message, MidSentence

_LABELS = {
    "account": Message("Account"),
    "accounts": Message("Accounts"),
    "amount": Message("Amount"),
    "balance": Message("Balance"),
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
    "to_account": Message("To"),
    "category": Message("Category"),
    "descriptor": Message("On the statement"),
    "merchant": Message("Merchant"),
    "day": Message("Day"),
    "week": Message("Week"),
    "month": Message("Month"),
    "year": Message("Year"),
    "weekday": Message("Day of the week"),
}
_CODES = {
    "active": Message("Active"),
    "locked": Message("Locked"),
    "blocked": Message("Blocked by the bank"),
    "frozen": Message("Locked or blocked"),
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
    "unexpired": Message("Unexpired"),
    "joint": Message("Joint"),
    "sole": Message("Sole"),
    "overdrawn": Message("Overdrawn"),
    "in_credit": Message("In credit"),
    "overdue": Message("Overdue"),
    "in_time": Message("In time"),
    "in": Message("Money in"),
    "out": Message("Money out"),
    "weekend": Message("At weekends"),
    "workday": Message("On weekdays"),
    "monday": Message("On Mondays"),
    "tuesday": Message("On Tuesdays"),
    "wednesday": Message("On Wednesdays"),
    "thursday": Message("On Thursdays"),
    "friday": Message("On Fridays"),
    "saturday": Message("On Saturdays"),
    "sunday": Message("On Sundays"),
    "atm": Message("Cash machine"),
    "periodic": Message("Monthly"),
    "foreign": Message("Foreign"),
    "void": Message("Cancelled"),
    "person": Message("Asked for a person"),
    "complaint": Message("Complaint"),
    "hardship": Message("Trouble with money"),
    "unrecognised_charge": Message("Payment not recognised"),
    "duplicate_charge": Message("Charged twice"),
    "lost_card": Message("Lost or stolen"),
    "scam": Message("Scam"),
}
_CATEGORIES = (
    *(Message("shopping"), Message("groceries"), Message("restaurants"), Message("fuel")),
    *(Message("transport"), Message("travel"), Message("clothing"), Message("electronics")),
    *(Message("entertainment"), Message("subscriptions"), Message("housing"), Message("utilities")),
    *(Message("health"), Message("fitness"), Message("insurance"), Message("education")),
    *(Message("childcare"), Message("home"), Message("pets"), Message("charity")),
    *(Message("beauty"), Message("government"), Message("coffee"), Message("phone")),
    *(Message("income"), Message("fees")),
)


def label_of(field: str, *, capital: bool = True) -> Argument:
    return _cased(_LABELS.get(field) or field.replace("_", " ").capitalize(), capital)


def word_for(code: str, *, capital: bool = True) -> Argument:
    return _cased(_CODES[code], capital) if code in _CODES else code


def category_name(category: str) -> Argument:
    """One that only the bank uses stays as the bank wrote it."""
    return next((name for name in _CATEGORIES if name.template == category.lower()), category)


def _cased(label: Argument, capital: bool) -> Argument:
    return label if capital else MidSentence(label)
