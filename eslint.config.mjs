import js from '@eslint/js';
import stylistic from '@stylistic/eslint-plugin';

export default [
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: {sourceType: 'script'},
    plugins: {stylistic},
    rules: {
      // The files share one scope, whose names TypeScript checks.
      'no-undef': 'off',
      'no-unused-vars': ['error', {vars: 'local'}],
      'eqeqeq': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'strict': ['error', 'global'],
      'stylistic/max-len': ['error', 100],
      'stylistic/semi': 'error',
    },
  },
];
