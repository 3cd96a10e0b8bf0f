// @ts-check
/**
 * The plugin for DeepSeek Harness. It turns the harness's events into the hook events that the
 * other hosts send, and leaves every decision to `praxisctl`.
 *
 * @import { Context } from '@deepseek-ai/cordis'
 * @import {} from '@deepseek-ai/dsh-agent'
 * @import { CommandInvocation, CommandResult } from '@deepseek-ai/dsh-commands'
 * @import {} from '@deepseek-ai/dsh-compaction'
 * @import { MessageId, UserMessage } from '@deepseek-ai/dsh-llm'
 * @import { Session } from '@deepseek-ai/dsh-session'
 * @import { SkillRegistration } from '@deepseek-ai/dsh-skill'
 * @import {} from '@deepseek-ai/dsh-tools'
 * @typedef {{ hook_event_name: string, source?: string, trigger?: string }} HookEvent
 */
import { execFile } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

export const name = 'praxisd'
export const inject = ['commands', 'skills']

const SKILLS = join(import.meta.dirname, 'skills')
const WRITE_TOOLS = ['write', 'edit', 'str_replace_editor']
const CONTROLS = ['enable', 'disable', 'status']
const TIMEOUT_MS = 5000

/**
 * @param {Context} ctx
 * @param {{ program?: string }} [config]
 */
export function apply(ctx, config) {
  const disposal = new AbortController()
  /** The sessions that have had a step, each with the event that its next step owes. */
  const sessions = /** @type {Map<Session, HookEvent | undefined>} */ (new Map())

  /**
   * An exception in a listener would abort the user's run.
   * @template T
   * @param {() => T | Promise<T>} work
   */
  async function contained(work) {
    try {
      return await work()
    } catch (error) {
      ctx.logger.warn(`praxisd: ${error}`)
      return undefined
    }
  }

  /**
   * @param {string[]} argv
   * @param {Session} session
   * @param {HookEvent} event
   * @param {AbortSignal} [signal]
   */
  function hook(argv, { id, header }, event, signal) {
    const input = JSON.stringify({ ...event, session_id: id, cwd: header.cwd })
    return contained(() => run(config?.program, [...argv, '--hook', 'dsh'], input, signal))
  }

  /** @param {Session} session */
  async function end(session) {
    if (sessions.delete(session)) await hook(['review'], session, { hook_event_name: 'SessionEnd' })
  }

  /**
   * @param {Session} session
   * @param {UserMessage[]} messages
   * @returns {HookEvent | undefined}
   */
  function dueEvent(session, messages) {
    if (session.header.origin === 'subagent') return undefined
    /** @type {HookEvent | undefined} */
    const owed = sessions.has(session) ? sessions.get(session) : { hook_event_name: 'SessionStart' }
    sessions.set(session, undefined)
    const prompted = messages.some((message) => message.source.kind === 'user')
    return owed ?? (prompted ? { hook_event_name: 'UserPromptSubmit' } : undefined)
  }

  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const decision = await next()
    const extended = await contained(async () => {
      if (decision.kind !== 'enter' || signal.aborted) return decision
      const event = dueEvent(agent.session, messages)
      const aborted = AbortSignal.any([signal, disposal.signal])
      const output = event && (await hook(['pulse', '--with-rules'], agent.session, event, aborted))
      return output ? { ...decision, messages: [...decision.messages, message(output)] } : decision
    })
    return extended ?? decision
  })

  ctx.on('tools/result', ({ name, agent }) => {
    void contained(() => {
      if (!agent || !WRITE_TOOLS.includes(name) || !sessions.has(agent.session)) return
      sessions.set(agent.session, sessions.get(agent.session) ?? { hook_event_name: 'PostToolUse' })
    })
  })

  ctx.on('session/event', (session, event) =>
    contained(async () => {
      if (event.type === 'compaction/start' && session.header.origin !== 'subagent') {
        const trigger = event.data.sourceCommandId ? 'manual' : 'auto'
        const before = { hook_event_name: 'PreCompact', trigger }
        await hook(['checkpoint'], session, before, disposal.signal)
      } else if (event.type === 'compaction/end' && !event.data.error) {
        sessions.set(session, { hook_event_name: 'SessionStart', source: 'compact' })
      }
    }),
  )

  ctx.on('agent/disposed', ({ agent }) => contained(() => end(agent.session)))

  ctx.effect(() => async () => {
    disposal.abort()
    await Promise.all([...sessions.keys()].map(end))
  })

  void contained(() => skills().forEach((skill) => ctx.skills.register(skill)))
  void contained(() =>
    ctx.commands.register({
      name: 'praxis',
      description: 'Enable or disable Praxis in this project, or show its status',
      input: { hint: CONTROLS.join(' | ') },
      handler: (invocation) => control(config?.program, invocation, disposal.signal),
    }),
  )
}

/**
 * What `praxisctl` printed, whatever its exit status.
 * @param {string | undefined} program
 * @param {string[]} argv
 * @param {string} input
 * @param {AbortSignal} [signal]
 * @returns {Promise<string>}
 */
function run(program, argv, input, signal) {
  const env = { ...process.env, PATH: `${process.env.PATH}:${homedir()}/.local/bin` }
  const options = { env, signal, timeout: TIMEOUT_MS, maxBuffer: Infinity }
  return new Promise((resolve, reject) => {
    const child = execFile(program ?? 'praxisctl', argv, options, (error, stdout) =>
      error && !stdout ? reject(error) : resolve(stdout),
    )
    // The program may be missing or done already; the callback above reports that.
    child.stdin?.on('error', () => {}).end(input)
  })
}

/**
 * @param {string} output An envelope, or the plain line of a hook that was late.
 * @returns {UserMessage}
 */
function message(output) {
  const text = output.startsWith('{')
    ? JSON.parse(output).hookSpecificOutput.additionalContext
    : output.trim()
  return {
    id: /** @type {MessageId} */ (randomUUID()),
    role: 'user',
    content: [{ type: 'text', text }],
    source: { kind: 'plugin', plugin: name },
  }
}

/** @returns {SkillRegistration[]} */
function skills() {
  return readdirSync(SKILLS).map((name) => {
    const folder = join(SKILLS, name)
    const path = join(folder, 'SKILL.md')
    const [, head = '', content = ''] = /^---(.*?)\n---(.*)/s.exec(readFileSync(path, 'utf8')) ?? []
    return {
      name,
      description: /^description: *"?(.*?)"?$/m.exec(head)?.[1] ?? name,
      content: content.trim(),
      source: 'bundled',
      path,
      resourceBase: { kind: 'directory', path: folder },
    }
  })
}

/**
 * @param {string | undefined} program
 * @param {CommandInvocation} invocation
 * @param {AbortSignal} disposed
 * @returns {Promise<CommandResult>}
 */
async function control(program, { agent, rawInput, signal }, disposed) {
  const verb = rawInput.trim().toLowerCase() || 'status'
  if (!CONTROLS.includes(verb)) return { kind: 'error', text: `Use /praxis ${CONTROLS.join(' | ')}` }
  try {
    const argv = ['project', verb, '--cwd', agent.session.header.cwd ?? process.cwd()]
    const answer = JSON.parse(await run(program, argv, '', AbortSignal.any([signal, disposed])))
    if (!answer.ok) return { kind: 'error', text: answer.error.message }
    const state = answer.active ? 'enabled' : answer.state ? 'paused' : 'not enabled'
    return { kind: 'success', text: `Praxis is ${state} in ${answer.project_root}.` }
  } catch (error) {
    return { kind: 'error', text: `praxisctl could not be run: ${error}` }
  }
}
