// The few names that a generated Dart client takes from the packages http, intl and collection, written on dart:io.
// The tests install nothing from Dart's own registry. The generated code is not changed.

import 'dart:async';
import 'dart:convert';
import 'dart:io';

class Client {
  Future<Response> send(AbortableRequest request) async {
    final client = HttpClient()..findProxy = (_) => 'DIRECT';
    final sent = await client.openUrl(request.method, request.uri);
    request.headers.forEach(sent.headers.set);
    sent.add(request.bodyBytes);
    final answer = await sent.close();
    final bytes = await answer.expand((part) => part).toList();
    client.close();
    return Response(answer.statusCode, {'content-type': '${answer.headers.contentType}'}, bytes);
  }
}

class Response {
  Response(this.statusCode, this.headers, this.bodyBytes);
  static Future<Response> fromStream(Response response) async => response;

  final int statusCode;
  final Map<String, String> headers;
  final List<int> bodyBytes;
  String get body => utf8.decode(bodyBytes);
}

class AbortableRequest {
  AbortableRequest(this.method, this.uri, {Future<void>? abortTrigger});

  final String method;
  final Uri uri;
  final headers = <String, String>{};
  List<int> bodyBytes = [];
  set body(String text) => bodyBytes = utf8.encode(text);
}

class DateFormat {
  DateFormat(String pattern);
  String format(DateTime date) => date.toIso8601String().substring(0, 10);
}

// The rest must only compile: the tour sends no file or form, and compares no models.

extension Unused on AbortableRequest {
  set bodyFields(Map<String, String> fields) => throw UnimplementedError();
  set contentLength(int length) => throw UnimplementedError();
  StreamSink<List<int>> get sink => throw UnimplementedError();
  Map<String, String> get fields => throw UnimplementedError();
  List<MultipartFile> get files => throw UnimplementedError();
}

typedef AbortableStreamedRequest = AbortableRequest;
typedef AbortableMultipartRequest = AbortableRequest;
typedef MultipartRequest = AbortableRequest;

abstract class MultipartFile {
  int get length;
  Stream<List<int>> finalize();
}

abstract class ClientException implements Exception {}

class DeepCollectionEquality {
  const DeepCollectionEquality();
  bool equals(Object? one, Object? other) => throw UnimplementedError();
}
