// React's development build is large by itself.
export default { build: { chunkSizeWarningLimit: 1000 } };
