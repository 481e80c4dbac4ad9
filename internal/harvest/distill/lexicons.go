package distill

// The word lists. Each has English, then German, French, Spanish, Portuguese,
// Russian, Chinese, Japanese and Korean. Other languages are read by structure alone.

var headingWords = newLexicon(map[cue]string{
	todo: `todo*, to do, next step*, next session, next action*, what s next, whats next, future work, future enhancement*, future improvement*, future consideration*, future feature*, future plan*, future session*, future idea*, future optimi*, future step*, future task*, future direction*, future development, still needed, still to, estimated, concrete steps, post push, pending, remaining, follow up*, followup*, action item*,
		open question*, open item*, open task*, roadmap, backlog, checklist, outstanding, planned, planning, brainstorm*, nice to have, not yet, in progress, potential improvement*, potential enhancement*, possible improvement*, further improvement*,
		nächste schritte, offene punkte, offene fragen, prochaines étapes, à faire, próximos pasos, pendiente*, próximos passos, следующие шаги,
		дальнейшие, testing recommendation*, recommended test*, to test, areas of concern, 路线图, 建议下, 下一步, 后续, 待办, 待完成, 未来, 计划, 次のステップ, 今後, 残タスク, 다음 단계, 할 일, 향후`,
	status: `achievement*, accomplish*, conclusion*, mission, success criteria, success metric*, progress, current status, final status, project status,
		session status, build status, completion status, implementation status, current state, repository state, final thought*, wrap up, sign off, deliverable*,
		test result*, tests result*, testing result*, test coverage, coverage area*, tests added, tests passing, tests performed, verification result*, validation result*,
		statistics, quality metric*, code metric*, code quality, performance impact, world impact, business impact, user impact, impact summary, impact assessment, time spent, timeline, session info*, session metadata, acknowledg*, licen*,
		attendee*, participant*, discussion, conversation, chat log, fazit, fortschritt, avancement, conclusión, progreso, conclusão, progresso, итог*, заключение,
		milestone*, compliance, return on investment, value delivered, before vs after, before and after, expected improvement*, quality assurance, ready to, ready for,
		里程碑, 结语, 回报, 时间投入, impact analysis, execution results, 执行结果, 优势, 成熟度, 评价, 质量, 评分, 价值, 成就, 成果, 完成状态, 完成度, 统计, 进度, 结论, 许可证, 達成, 進捗, 성과, 진행 상황, 결론`,
	files: `files changed, files modified, files created, files added, files updated, files touched, files affected, files deleted, files removed, file changes,
		file modified, file created, changed files, modified files, new files, created files, updated files, affected files, deleted files, related files, commit history, git commit*,
		commits, documentation update*, documentation created, documentation added, updated documentation, geänderte dateien, fichiers modifiés, archivos modificados,
		arquivos modificados, измененные файлы, изменённые файлы, 提交, 文件清单, 文档清单, 修改的文件, 修改文件, 文件变更, 新增文件, 変更ファイル, 변경된 파일`,
	links: `see also, further reading, external links, related documentation, related docs, related issue*, getting help, table of contents, documentation index,
		siehe auch, voir aussi, 获取帮助, 更新的文档, 文档更新, 改进文档, 新增文档, 文档体系, 相关文档, 参考资料, 参考链接`,
	diary: `changes made, work completed, work done, completed work, completed task*, what was done, what we did, what i did, what we tried, what was implemented,
		what changed, code changes, improvements, what was changed, what was removed, features implemented, before fix, after fix, expected output, 已实现, completed action*, 完成的,  session history, history, changelog, applied, before, after, 已完成`,
	choice: `option 1, option 2, option 3, option 4, option a, option b, option c, option d, alternative 1, alternative 2, proposal*, 方案 1, 方案 2`,
	trouble: `error, errors, bug, bugs, bugfix*, gotcha*, pitfall*, issue, issues, problem*, fix, fixes, fixed, troubleshoot*, fail*, crash*, deadlock*, leak, leaks,
		race condition*, regression*, workaround*, caveat*, flaky, broken, incident*, fehler*, erreur*, problème*, errores, erro, erros, root cause, 근본 원인, 根本原因, ошибк*, проблем*,
		错误, 问题, 故障, 修复, 踩坑, エラー, 問題, 不具合, 障害, 오류, 에러, 문제, 버그`,
	howTo: `how to, setup, set up, setting up, install*, workflow*, steps, step by step, getting started, quick start, quickstart, procedure*, runbook, walkthrough, guide,
		instructions, deploying, deployment, migrating, releasing, anleitung, einrichtung, schritte, étapes, procédure, pasos, cómo, instalación, passos, instalação,
		установка, инструкция, шаги, 快速开始, 学习路径, 步骤, 安装, 如何, 指南, 手順, 方法, 설치, 방법, 절차`,
	sample: `example*, usage, snippet*, sample*, recipe*, beispiel*, exemple*, ejemplo*, exemplo*, пример*, 示例, 用法, 例子, 使用例, 예시, 예제`,
	facts: `commands, cheat sheet, cheatsheet, quick reference, api reference, reference, endpoints, environment variables, env vars, ports, paths, locations, structure, layout,
		benchmark*, settings, flags, shortcuts, glossary, dependencies, tech stack, technology stack, options, test environment, 环境, 依赖, 技术栈, key files, code map, where to look, parameter*, befehle, commandes, comandos, команды, 命令, 结构, 指标, コマンド, 명령어`,
	idea: `architect*, design*, decision*, decided, rationale, why, pattern*, concept*, principle*, lesson*, learning*, learned, insight*, takeaway*, finding*, discover*,
		how it works, strategy, approach, trade off*, tradeoff*, convention*, invariant*, constraint*, limitation*, component*, data flow, data model, breaking change*, api change*,
		when to use, use case*, integration*, handling, chain, 创新, considerations, characteristics, flow, algorithm*, lifecycle, mechanism*, rules, best practice*, behavior, behaviour, recommended, entscheidung*, architektur, erkenntnis*, décision*, conception, decisión, decisiones, arquitectura,
		diseño, decisão, decisões, arquitetura, архитектур*, решения, 架构, 设计, 决策, 原理, 经验, 設計, 決定, 방침, 설계, 결정, 아키텍처`,
})

// loneWords mean something only as the whole of a title: "Status", but not "Status codes".
var loneWords = newLexicon(map[cue]string{
	todo:   `next, future, high priority, medium priority, low priority, long term, short term, immediate, plan, plans, tasks, ideas, questions, recommendations, later, aufgaben, tâches, tareas, tarefas, задачи`,
	status: `status, impact, highlights, result, results, outcome, testing, tests, test, verification, validation, verified, metrics, stats, date, time, author, branch, duration, updated, version, session, benefits, done, completed, complete, objective, objectives, goal, goals, stand, estado, statut, статус, 亮点, 收益, 状态, 版本, 日期, 最后更新, 状況, 상태`,
	files:  `files, file, location, commit, dateien, fichiers, archivos, arquivos, файлы, 文件`,
	links:  `references, resources, links, related, documentation, docs, contents, support, contact, 参考, 目录, 文档`,
	general: `summary, overview, notes, note, context, background, introduction, details, description, changes, implementation, features, technical, key, final, important,
		executive, the, and, of, last, overall, current, additional, manual, zusammenfassung, überblick, notizen, résumé, resumen, notas, resumo, обзор, 总结, 概述, 概览, 概要, まとめ, 요약, 개요`,
})

var labelWords = newLexicon(map[cue]string{
	symptom: `symptom*, issue, problem, error, bug, failure, gotcha, what happened, what went wrong, fehler, problème, erreur, symptôme, problema, síntoma, erro, sintoma,
		проблема, ошибка, симптом*, 问题, 症状, 现象, 错误, 問題, エラー, 現象, 문제, 증상, 오류`,
	cause: `cause, causes, diagnosis, why it happened, why it failed, ursache, causa, причина, 原因, 根因, 원인`,
	remedy: `solution, fix, fixed, resolution, workaround, remedy, lösung, behebung, correctif, solución, solução, correção, решение, исправление,
		解决, 修复, 解決, 対処, 対策, 修正, 해결`,
	lesson: `prevention, lesson*, vorbeugung, prévention, prevención, prevenção, 预防, 教训, 再発防止, 예방`,
	general: `the, root, original, identified, implemented, applied, description, statement, message, analysis, learned, summary, details, observed, found, encountered,
		racine, raíz, raiz, 根本, 方案, 方法, 描述, 分析, 策, 방법`,
})

var sentenceWords = newLexicon(map[cue]string{
	plans: `should we, shall we, could we, do we, maybe, perhaps, might want, might be worth, may want, we could, we might, could try, let s, we ll, i ll, we will, i will, we plan,
		going to, next time, tomorrow, next week, not sure, what if, tbd, think about, consider adding, would be nice, to be decided, vielleicht, sollten wir, peut être,
		quizás, tal vez, talvez, может быть, 也许, 或许, 要不要, かもしれ, 아마`,
	chats: `i think, i guess, i feel, i believe, i wonder, i hope, we talked, we discussed, we chatted, talked about, user asked, user said, user wants, you asked, as requested,
		as discussed, thanks, thank you, let me know, feel free, this document, this summary, this session, this file summarizes, this report, generated with, generated by, lunch, coffee,
		ich denke, je pense, creo que, acho que, я думаю, 我觉得, 我认为, 本文档, と思い`,
	boasts: `successfully, 成功地, production ready, ready for, tests pass*, tests are pass*, test pass*, all passing, all green, fully functional, fully implemented, fully complete,
		fully tested, fully working, comprehensive*, now complete, is complete, are complete, has been completed, have been completed, 100 complete, works perfectly, great success, seamless*,
		no breaking changes, no regressions, zero errors, no errors, builds clean*, erfolgreich, avec succès, con éxito, exitosamente, com sucesso, успешно, 生产就绪, 全部通过, 成功完成, 圆满, 完了しました, 성공적`,
	explains: `because, since, so that, so we, so the, so it, so a, to avoid, to prevent, to reduce, in order to, due to, otherwise, instead of, rather than, must, never, always, cannot, can t, do not,
		don t, requires, only if, only when, unless, caused by, which means, prevents, warning, beware, weil, damit, muss, niemals, parce que, car, doit, jamais, porque, debe, nunca, deve,
		потому что, чтобы, нельзя, 因为, 由于, 必须, 避免, 否则, ため, ので, 必ず, 때문, 반드시`,
	decides: `we decided, decided to, decided on, decided against, we chose, chose, we opted, opted for, settled on, we went with, was chosen, decision was, decision is, entschieden, décidé, choisi, decidimos, elegimos,
		escolhemos, решили, выбрали, 决定, 选择了, 采用, 採用, 결정`,
	fails: `fail*, error, errors, crash*, panic*, deadlock*, hang, hangs, hung, timeout*, timed out, leak*, throws, threw, broke*, exception, gotcha, bug, race,
		fehler, erreur, ошибк*, 错误, 失败, 报错, エラー, 오류`,
})

var openingWords = newLexicon(map[cue]string{
	logs: `added, updated, created, removed, deleted, renamed, implemented, changed, modified, moved, converted, refactored, documented, wrote, improved, enhanced, cleaned, completed,
		finished, reviewed, verified, tested, ran, merged, committed, pushed, bumped, worked, spent, started, continued, looked, kept, fixed, tagged, published, 添加, 新增, 更新, 完成, 移除, 删除, 创建, 重命名`,
	orders: `run, install, open, create, add, set, copy, clone, start, stop, restart, build, check, verify, click, select, go, navigate, edit, update, configure, export, use, call,
		push, tag, merge, deploy, wait, remove, delete, enable, disable, press, type, enter, download, generate, apply, make, write, bump, commit, reload, register, define, import,
		save, upload, confirm, drain, switch, back up, rotate, first, then, finally`,
	continues: `this, that, these, those, it, they, but, however, so, then, also, otherwise, instead, therefore`,
	outdated:  `before, old, wrong, bad, incorrect, broken, previous*, don t, do not, avoid, original, problem*, vorher, avant, antes, 之前, 修改前, 错误`,
	decides:   `decision, rationale`,
	todo:      `todo, to do, fixme, still need*, need to, needs to be, we need to, we still need, remember to, next step*, 待办`,
})
