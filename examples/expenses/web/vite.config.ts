import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // A plain string would set changeOrigin, and the registry would see a call from another origin.
  server: { proxy: { "/webmcp": { target: "http://127.0.0.1:8082" } } },
  test: { environment: "jsdom", testTimeout: 30_000 },
});
