export { Cases } from "./Cases";
export { Checks, Requests } from "./Changes";
