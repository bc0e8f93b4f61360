import { useEffect, useRef } from "preact/hooks";
import { t } from "../base/language";
import { may, useSession } from "../base/session";
import { Button } from "../ui/Button";
import { Failure, Loaded } from "../ui/states";
import { ApprovalInChat } from "./ApprovalCard";
import { Composer } from "./Composer";
import { ContactForm } from "./ContactForm";
import { Question, ReplyBody } from "./Messages";
import { ReplyActions } from "./ReplyActions";
import { ServiceForm } from "./ServiceForm";
import { type ConversationEvents, useConversation } from "./useConversation";
import { Welcome } from "./Welcome";

/** Give it a new `key` to show another conversation. */
export function Chat({ initialId, ...events }: ConversationEvents & { initialId: string | null }) {
  const { me, signIn } = useSession();
  const conversation = useConversation(initialId, events);
  const { exchanges, inFlight, withPerson } = conversation;
  const input = useRef<HTMLTextAreaElement>(null);
  const thread = useRef<HTMLDivElement>(null);
  // What comes unasked doesn't take away a form that is being filled in.
  const asked = inFlight ? undefined : exchanges.findLast(({ question }) => question !== null)?.reply;
  const last = exchanges.findLast(({ reply }) => reply === asked || reply.author === "person")?.reply;
  const contactFor = exchanges.findLast(({ reply }) => reply.case?.needs_contact)?.reply;

  useEffect(() => keepLatestInView(thread.current), [exchanges.length, inFlight?.question]);

  // On a phone, the focus would raise the keyboard over the reply.
  const backToTheBox = () => matchMedia("(hover: hover)").matches && input.current?.focus();

  function choose(text: string) {
    conversation.send(text);
    backToTheBox();
  }

  return (
    <div class="chat">
      <div class="thread" ref={thread} tabIndex={0} role="region" aria-label={t("Conversation")}>
        <div class="turns">
          <Loaded from={conversation.history}>
            {() => !exchanges.length && !inFlight && <Welcome onAsk={choose} />}
          </Loaded>
          {exchanges.map(({ question, reply, helpful }) => (
            <article class="turn" key={reply.id}>
              {reply.id === conversation.firstNew && <p class="eyebrow new-from-here">{t("Unread")}</p>}
              {question !== null && <Question text={question} />}
              <ReplyBody reply={reply} />
              {reply.approval && (
                <ApprovalInChat id={reply.approval.id} turn={exchanges.length} onDecided={events.onChange} />
              )}
              {reply === asked && reply.form && conversation.id && (
                <ServiceForm
                  form={reply.form}
                  conversationId={conversation.id}
                  isFolded={!!reply.approval}
                  onSent={() => conversation.catchUp().then(backToTheBox)}
                />
              )}
              {reply === contactFor && reply.case && <ContactForm caseId={reply.case.id} />}
              {reply === asked && reply === last && !reply.approval && (
                <Choices choices={reply.choices} onChoose={choose} />
              )}
              {reply === asked && reply.disposition === "sign_in_required" && signIn && (
                <div class="row">
                  <Button look="primary" onClick={signIn}>
                    {t("Sign in")}
                  </Button>
                </div>
              )}
              {question !== null && !reply.relayed && <ReplyActions reply={reply} helpful={helpful} />}
            </article>
          ))}
          {inFlight && (
            <article class="turn" aria-busy="true">
              <Question text={inFlight.question} />
              {inFlight.answer && !withPerson ? (
                <p class="reply">{inFlight.answer}</p>
              ) : (
                <p class="working">{withPerson ? t("Sending…") : t("Checking…")}</p>
              )}
            </article>
          )}
        </div>
      </div>
      <div class="chat-foot">
        <Failure error={conversation.error} onRetry={conversation.resend} />
        <Composer
          prompt={withPerson ? t("Write to the bank's staff") : t("Ask a question")}
          input={input}
          text={conversation.draft}
          onChange={conversation.setDraft}
          onSend={conversation.send}
        />
        <div class="small-print">
          <span>
            {conversation.error && me.bank.helpline
              ? t("You can also call {helpline}.", { helpline: me.bank.helpline })
              : withPerson
                ? t("You are talking with a person. Never share your PIN or password.")
                : t("Automated assistant. Never share your PIN or password.")}
          </span>
          {may(me, "open_cases") && (
            <Button
              look="quiet"
              icon={withPerson ? "back" : "person"}
              onClick={() => choose(withPerson ? t("Back to the assistant") : t("I want to talk to a person"))}
            >
              {withPerson ? t("Back to the assistant") : t("Talk to a person")}
            </Button>
          )}
        </div>
      </div>
      <div class="unseen" role="log" aria-live="polite">
        {conversation.announcement && (
          <p key={conversation.announcement.reply.id} lang={conversation.announcement.reply.language}>
            {conversation.announcement.reply.text}
          </p>
        )}
      </div>
    </div>
  );
}

function Choices({ choices, onChoose }: { choices: string[]; onChoose: (text: string) => void }) {
  if (!choices.length) return null;
  return (
    <div class="row choices" role="group" aria-label={t("Choices")}>
      {choices.map((choice) => (
        <Button key={choice} onClick={() => onChoose(choice)}>
          {choice}
        </Button>
      ))}
    </div>
  );
}

/** Shows the latest turn from its start, and holds it there while cards load, until the reader takes over. */
function keepLatestInView(thread: HTMLElement | null) {
  const turns = thread?.firstElementChild;
  const latest = turns?.lastElementChild;
  if (!thread || !turns || !(latest instanceof HTMLElement)) return;
  const observer = new ResizeObserver(() => (thread.scrollTop = latest.offsetTop - 24));
  const release = () => observer.disconnect();
  observer.observe(turns);
  for (const name of ["wheel", "pointerdown", "focusin"]) thread.addEventListener(name, release, { once: true });
  return release;
}
