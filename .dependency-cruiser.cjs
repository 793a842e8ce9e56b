// A folder of src/ may import only from the folders before it in this list.
const LAYERS = [
  'core',
  'policy',
  'config',
  'screen',
  'detect',
  'decide',
  'health',
  'tmux',
  'state',
  'sources',
  'trackers',
  'tasks',
  'keyboard',
  'sinks',
  'control',
  'supervisor',
  'library',
  'cli',
];

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    ...LAYERS.slice(0, -1).map((layer, index) => ({
      name: `${layer}-imports-one-way`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: `^src/(${LAYERS.slice(index + 1).join('|')})/` },
    })),
    {
      name: 'no-io-between-source-and-sink',
      severity: 'error',
      from: { path: '^src/(policy|screen|detect|decide|health)/' },
      to: { path: '^(fs|net|child_process|timers)(/|$)|node_modules/execa/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
