window.loadPolyfill = () => import("@w3c/webmcp-polyfill");
