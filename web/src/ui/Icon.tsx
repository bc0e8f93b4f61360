const PATHS = {
  alert: "M12 8v5m0 3.5v.01M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18z",
  back: "M19 12H5m6-6-6 6 6 6",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: "M12 7v5l3 2m-3 7a9 9 0 1 0 0-18 9 9 0 0 0 0 18z",
  close: "M6 6l12 12M18 6 6 18",
  document: "M14 3H6v18h12V7zv4h4M9 12h6m-6 4h6",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  forward: "M5 12h14m-6-6 6 6-6 6",
  leave: "M10 4H5v16h5m5-12 4 4-4 4m4-4H9",
  menu: "M4 7h16M4 12h16M4 17h16",
  pencil: "m4 20 1-4L16 5l3 3L8 19zM14 7l3 3",
  person: "M12 12a4 4 0 1 0 0-8 4 4 0 0 0 0 8zm-7 8c1-3.5 3.8-5 7-5s6 1.5 7 5",
  plus: "M12 5v14M5 12h14",
  receipt: "M6 3h12v18l-3-2-3 2-3-2-3 2zm4 5h4m-4 4h4",
  send: "M12 19V5m-6 6 6-6 6 6",
  thumbDown: "M17 13V4h3v9zm0 0-4 7c-2 0-3-1-2.5-3l.5-3H5.5C4.5 14 4 13 4.2 12l1.5-6.5C6 4.5 6.5 4 7.5 4H17",
  thumbUp: "M7 11v9H4v-9zm0 0 4-7c2 0 3 1 2.5 3l-.5 3h5.5c1 0 1.5 1 1.3 2l-1.5 6.5c-.3 1-.8 1.5-1.8 1.5H7",
  trash: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  upload: "M12 15V4M7 9l5-5 5 5M5 20h14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
