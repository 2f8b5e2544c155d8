const { createProjectFileMapUsingProjectGraph } = require('@nx/devkit');
const { readdirSync } = require('node:fs');

/**
 * Makes an executor whose projects are checked in one process, while Nx still caches each on its own.
 * A process for each would load the compiler and the packages' types dozens of times.
 * `prepare` returns a function from a project's files to their problems, as text.
 */
exports.executorOf = (prepare) => {
  async function checker({ projectGraph }) {
    const [fileMap, problemsIn] = [await createProjectFileMapUsingProjectGraph(projectGraph), prepare()];
    return async (project, { withRootFiles }) => {
      const files = [...fileMap[project].map(({ file }) => file), ...(withRootFiles ? readdirSync('.') : [])];
      const terminalOutput = await problemsIn(files);
      return { success: terminalOutput === '', terminalOutput };
    };
  }

  return {
    async one(options, context) {
      const result = await (await checker(context))(context.projectName, options);
      process.stdout.write(result.terminalOutput);
      return result;
    },
    async *batch({ tasks }, options, _overrides, context) {
      const check = await checker(context);
      for (const { id, target } of Object.values(tasks))
        yield { task: id, result: await check(target.project, options[id]) };
    },
  };
};
