import { render } from "preact";
import { App } from "./shell/App";
import { applyTheme } from "./shell/preferences";
import { followLinks } from "./shell/router";
import "./styles/pages.css";

applyTheme();
followLinks();
render(<App />, document.body);
