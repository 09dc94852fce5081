import { serveExamples } from '../../training/serve-examples.js';
import { detectorExamples } from './examples.js';

export default serveExamples(detectorExamples);
