/** The port of one of the extension's own pages. Only the dashboard is sent the recent activity and screenshots. */
export const UI_PORTS = { popup: "tabwire-popup", dashboard: "tabwire-dashboard", panel: "tabwire-panel" };
