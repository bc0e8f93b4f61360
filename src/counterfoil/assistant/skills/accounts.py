"""From the accounts that a message mentions to the ones that a skill may use."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from counterfoil.assistant.replies.answer import Interruption, not_found, refusal, yes_or_no
from counterfoil.assistant.skills.failures import NeedsConsent
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.account_names import Mention
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.slot import Slot
from counterfoil.banking.records import Account, AccountKind
from counterfoil.conversations.reply import Disposition
from counterfoil.language.messages import Listing, Message

T = TypeVar("T")


def named(account: Account) -> Message:
    if account.suffix and account.is_debt:
        return Message("{name} (loan {suffix})", name=account.name, suffix=account.suffix)
    if account.suffix:
        return Message("{name} (share {suffix})", name=account.name, suffix=account.suffix)
    if account.nickname and not account.is_debt and "account" not in account.nickname.casefold():
        return Message("{nickname} account ending {last4}", nickname=account.nickname, last4=account.last4)
    return Message("{name} ending {last4}", name=account.name, last4=account.last4)


def named_all(accounts: Sequence[Account]) -> Listing:
    return Listing([named(account) for account in accounts])


async def open_accounts(turn: Turn, kinds: Collection[AccountKind] = ()) -> list[Account]:
    accounts = await turn.books.accounts()
    return [account for account in accounts if account.status == "active" and (not kinds or account.kind in kinds)]


async def accounts_to_read(turn: Turn, usual: Sequence[Account] | None = None, *, one: bool = False) -> list[Account]:
    """The accounts named in `ACCOUNTS`. If none is, the `usual` ones (all open ones), or a choice of `one` of them.

    Every skill that reads an account gets it here, so this is where a bank's `confirm_account_reads` is kept.
    """
    everything = await open_accounts(turn)
    usual = everything if usual is None else usual
    mentions = turn.get(ACCOUNTS)
    if mentions and mentions[0].other:
        mentions = (_the_other(mentions[0], turn.earlier(ACCOUNTS) or (), everything),)
        turn.keep(ACCOUNTS, mentions)
    if mentions and mentions[0].each:
        offered = {account for mention in turn.earlier(ACCOUNTS) or () for account in mention.ids}
        mentions = tuple(Mention((account.id,)) for account in everything if account.id in offered)
        turn.keep(ACCOUNTS, mentions)
    if mentions is None and one and len(usual) > 1:
        mentions = (Mention(tuple(account.id for account in usual)),)
    if turn.task.confirmed:
        return _still_as_confirmed(turn, await turn.books.accounts(), everything)
    chosen = list(usual)
    if mentions:
        chosen = [await _resolve_among(turn, mentions, place, everything) for place in range(len(mentions))]
    if not chosen:
        raise not_found(Message("I can't see an open account of that kind for you."))
    chosen = list({account.id: account for account in chosen}.values())
    if turn.settings.confirm_account_reads:
        raise _confirmation(turn, chosen)
    return chosen


def confirm_reading(turn: Turn, accounts: Sequence[Account]) -> None:
    """For a skill that finds that it needs more accounts than were named."""
    if turn.settings.confirm_account_reads and any(each.id not in turn.task.confirmed for each in accounts):
        raise _confirmation(turn, accounts)


async def own_account(turn: Turn) -> Account:
    """The one account named in `ACCOUNTS`, for a change that reads nothing of it."""
    everything = await open_accounts(turn)
    mentions = turn.get(ACCOUNTS) or (Mention(tuple(account.id for account in everything)),)
    return await _resolve_among(turn, mentions[:1], 0, everything)


async def resolve(
    turn: Turn,
    slot: Slot[T],
    mention: Mention,
    offered: Sequence[Account],
    question: Message,
    as_value: Callable[[Mention], T],
) -> Account:
    """The one open account that `mention` means. Otherwise the turn ends, saying why, with `offered` as choices."""
    known = [account for account in await turn.books.accounts() if account.id in mention.ids]
    fitting = [account for account in known if account.status == "active"]
    fitting = [account for account in fitting if account in offered] or fitting
    if len(fitting) == 1:
        return fitting[0]
    disposition = Disposition.CLARIFY
    if mention.chosen:
        disposition = _stale(turn, mention.ids)
    elif known and not fitting:
        disposition = Disposition.REFUSED
        turn.preface.append(Message("Your {account} is closed.", account=named(known[0])))
    elif not known:
        turn.preface.append(Message("I can't find that account among yours."))
    choices = [(named(account), as_value(Mention((account.id,), chosen=True))) for account in fitting or offered]
    if not choices:
        raise refusal(Message("You have no other account that I can use for this."))
    raise turn.ask(slot, question, choices, disposition)


def _the_other(mention: Mention, before: Sequence[Mention], accounts: Sequence[Account]) -> Mention:
    """Another account of the kind that was just meant, or failing that, any other."""
    meant = [account for account in accounts if any(earlier.ids == (account.id,) for earlier in before)]
    others = [account for account in accounts if account.id in mention.ids and account not in meant]
    alike = [account for account in others if any(account.kind == earlier.kind for earlier in meant)]
    return Mention(tuple(account.id for account in alike or others))


async def _resolve_among(turn: Turn, mentions: tuple[Mention, ...], place: int, offered: Sequence[Account]) -> Account:
    def in_place(choice: Mention) -> tuple[Mention, ...]:
        return (*mentions[:place], choice, *mentions[place + 1 :])

    return await resolve(turn, ACCOUNTS, mentions[place], offered, Message("Which account do you mean?"), in_place)


def _confirmation(turn: Turn, accounts: Sequence[Account]) -> Interruption:
    if turn.conversation_id is None:
        raise NeedsConsent
    turn.evidence.note("read_proposed", accounts=[account.id for account in accounts])
    offer = turn.task.but(confirmed={account.id: _state_of(account) for account in accounts})
    return Interruption(yes_or_no([Message("Shall I look at your {accounts}?", accounts=named_all(accounts))], offer))


def _state_of(account: Account) -> str:
    return account.revision if account.status == "active" else f"{account.revision}:{account.status}"


def _still_as_confirmed(turn: Turn, owned: Sequence[Account], owned_and_open: Sequence[Account]) -> list[Account]:
    confirmed = turn.task.confirmed
    unchanged = [account for account in owned if confirmed.get(account.id) == _state_of(account)]
    if len(unchanged) == len(confirmed):
        return unchanged
    disposition = _stale(turn, confirmed)
    if not owned_and_open:
        raise refusal(Message("You have no other account that I can use for this."))
    choices = [(named(account), (Mention((account.id,), chosen=True),)) for account in owned_and_open]
    raise turn.ask(ACCOUNTS, Message("Which account do you mean?"), choices, disposition)


def _stale(turn: Turn, accounts: Collection[str]) -> Disposition:
    turn.evidence.note("stale_account", accounts=list(accounts))
    turn.preface.append(Message("That account has changed since I named it, so I haven't used it."))
    return Disposition.REFUSED
