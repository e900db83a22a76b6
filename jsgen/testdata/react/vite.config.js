// React's development build is large by itself, and Radix's "use client" means nothing here.
export default {
  build: {
    rolldownOptions: { onwarn: (warning, warn) => warning.id?.includes("@radix-ui") || warn(warning) },
    chunkSizeWarningLimit: 1000,
  },
};
