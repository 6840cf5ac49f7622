// The page's scripts share one scope, so it is tsc that knows which names are defined.
module.exports = [
  require("@eslint/js").configs.recommended,
  { rules: { "no-undef": "off", eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" } },
  {
    files: ["src/report/page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
