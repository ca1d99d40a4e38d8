// With the client that openapi-generator writes for Dart, which has no unions: a board, dailies, a hint and a job.

import 'dart:convert';

import 'package:openapi/api.dart';

Future<void> main(List<String> arguments) async {
  final api = ApiClient(basePath: arguments[0]);

  final spec = BoardRequest(width: 9, height: 9, mines: 10, seed: 'dart', firstClick: Cell(row: 1, col: 2));
  final board = (await BoardsApi(api).createBoard(spec))!;
  final analysed = (await AnalysisApi(api).analyzeBoard(AnalysisRequest(board: board.id)))!;

  final daily = (await DailyApi(api).getDailyByDate(arguments[1]))!;
  final sealed = (await DailyApi(api).getDaily(series: 'ranked'))!;

  final hint = (await HintsApi(api).getHint(HintRequest(view: ['1??'], mines: 1, bestMove: true)))!;

  // Dart's one class for all jobs cannot hold every result, so read a job as the class of its kind.
  final batch = BatchRequest(width: 30, height: 16, mines: 99, noGuess: true, count: 20);
  final accepted = await BatchesApi(api).createBatchWithHttpInfo(batch, prefer: 'respond-async');
  var job = BatchJob.fromJson(jsonDecode(accepted.body))!;
  while (job.result == null && job.error == null) {
    await Future.delayed(Duration(milliseconds: 50));
    job = BatchJob.fromJson(jsonDecode((await JobsApi(api).getJobWithHttpInfo(job.id)).body))!;
  }

  print(jsonEncode({
    'board': [board.id, analysed.grid],
    'daily': daily.grid,
    'sealed': [sealed.id, sealed.commitment],
    'hint': [hint.safe, hint.bestMove!.reason],
    'batch': job.result!.boards.length,
  }));
}
