import { addAgentCommands } from "./agent-commands.js";
import { addCheckCommand } from "./check-command.js";
import { addExplainCommand } from "./explain-command.js";
import { addFixCommand } from "./fix-command.js";
import { run } from "./program.js";
import { addReplayCommand } from "./replay-command.js";
import { addTriageCommand } from "./triage-command.js";

run([addCheckCommand, addFixCommand, addExplainCommand, addReplayCommand, addTriageCommand, addAgentCommands]);
