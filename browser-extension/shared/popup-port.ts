export const POPUP_PORT = "tabwire-popup";
