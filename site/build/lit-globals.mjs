export const litGlobals = {};
