// The page that a shared link or an iframe opens.
import { showLinkedFigure } from "./linked-figure.js";

addEventListener("hashchange", showLinkedFigure);
void showLinkedFigure();
