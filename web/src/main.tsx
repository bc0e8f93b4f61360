import { render } from "preact";
import { App } from "./shell/App";
import { applyTheme } from "./shell/preferences";
import { followLinks } from "./shell/router";
import "./styles/pages.css";
import { keepFocus } from "./ui/keepFocus";

applyTheme();
followLinks();
keepFocus(document.body);
render(<App />, document.body);
