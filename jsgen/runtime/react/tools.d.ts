// Stands in for the generated module, which is beside react.js.

export * from "../api.js";
export * from "../core/contract.js";
export * from "../features/page-tools.api.js";
export * from "../generated.js";
